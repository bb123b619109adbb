package outbound

import "net/http"

// Signer puts a credential on the hops of a request. It works on a copy that
// only the network sees, so no error, Referer or response can show the credential.
type Signer interface {
	// Sign is for a hop that has never left the first origin.
	Sign(hop *http.Request) error
	// Strip is for any other, whose address a server may have built from the signed one.
	Strip(hop *http.Request) error
}

type signing struct {
	next   http.RoundTripper
	signer Signer
}

func (s signing) RoundTrip(req *http.Request) (*http.Response, error) {
	hop, prepare := req.Clone(req.Context()), s.signer.Sign
	if HasLeft(req) {
		prepare = s.signer.Strip
	}
	if err := prepare(hop); err != nil {
		if req.Body != nil {
			req.Body.Close()
		}
		return nil, err
	}
	resp, err := s.next.RoundTrip(hop)
	if err == nil {
		resp.Request = req
	}
	return resp, err
}

// HasLeft reports whether any of the redirects that led to a signed request went to another origin.
func HasLeft(req *http.Request) bool {
	for ; req.Response != nil; req = req.Response.Request {
		if !SameParty(req.Response.Request.URL, req.URL) {
			return true
		}
	}
	return false
}
