package oauthtest

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Claims are what a provider says of a person.
type Claims = map[string]any

// SignInAs sets who is at the provider: the claims of the ID token, which override its own, and those of the user info.
// Without any, the provider answers a sign-in with access_denied.
func (p *Provider) SignInAs(idToken, userInfo Claims) {
	p.change(func() { p.person, p.userInfo = idToken, userInfo })
}

// SetDown has it answer 503 to everything.
func (p *Provider) SetDown(down bool) { p.change(func() { p.down = down }) }

// SetForging has it sign with a key that it does not publish.
func (p *Provider) SetForging(forging bool) { p.change(func() { p.forging = forging }) }

func isOpenID(asked url.Values) bool {
	return slices.Contains(strings.Fields(asked.Get("scope")), "openid")
}

func (p *Provider) discovery(w http.ResponseWriter, _ *http.Request) {
	answer(w, http.StatusOK, Claims{
		"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token", "jwks_uri": p.URL + "/keys",
		"userinfo_endpoint": p.URL + "/userinfo", "id_token_signing_alg_values_supported": []string{"EdDSA"},
	})
}

var encode = base64.RawURLEncoding.EncodeToString

func (p *Provider) keys(w http.ResponseWriter, _ *http.Request) {
	answer(w, http.StatusOK, Claims{"keys": []Claims{{"kty": "OKP", "crv": "Ed25519", "use": "sig", "x": encode(p.key.Public().(ed25519.PublicKey))}}})
}

func (p *Provider) idToken(asked url.Values) string {
	claims := Claims{"iss": p.URL, "aud": ClientID, "nonce": asked.Get("nonce"), "iat": time.Now().Unix(), "exp": time.Now().Add(time.Minute).Unix()}
	maps.Copy(claims, p.person)
	payload, _ := json.Marshal(claims)
	signed, key := encode([]byte(`{"alg":"EdDSA"}`))+"."+encode(payload), p.key
	if p.forging {
		_, key, _ = ed25519.GenerateKey(nil)
	}
	return signed + "." + encode(ed25519.Sign(key, []byte(signed)))
}

func (p *Provider) info(w http.ResponseWriter, r *http.Request) {
	if p.access == "" || r.Header.Get("Authorization") != "Bearer "+p.access {
		answer(w, http.StatusUnauthorized, Claims{"error": "invalid_token"})
		return
	}
	claims := Claims{"sub": p.person["sub"]}
	maps.Copy(claims, p.userInfo)
	answer(w, http.StatusOK, claims)
}
