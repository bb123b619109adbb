package store

import "github.com/weirflow/weir/value"

// Identity is who a user is to an OIDC provider. It is a document under the user's id.
type Identity struct {
	Issuer  string `json:"issuer"`
	Subject string `json:"subject"`
	// SeenAt is when the provider last vouched for the user.
	SeenAt Time `json:"seen_at"`
}

// PutIdentity sets a user's, and ends the generation.
func (tx *Tx) PutIdentity(userID string, i *Identity) error {
	return tx.PutDocument("identity", userID, value.ObjectOf("issuer", i.Issuer, "subject", i.Subject, "seen_at", int64(i.SeenAt)))
}
