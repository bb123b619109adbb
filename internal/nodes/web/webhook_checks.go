package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/weirflow/weir/node"
)

// scheme is one way in which a sender proves who it is.
type scheme struct {
	check func(in webhookIn, req *node.Request) error
	// key is where such a sender puts the id that stays the same when it tries again.
	key string
}

const usualKey = "headers.idempotency-key"

var schemes = map[string]scheme{
	"none":              {func(webhookIn, *node.Request) error { return nil }, usualKey},
	"bearer":            {checkBearer, usualKey},
	"basic":             {checkBasic, usualKey},
	"github":            {checkGitHub, "headers.x-github-delivery"},
	"stripe":            {checkStripe, "body.id"},
	"standard_webhooks": {checkStandard, "headers.webhook-id"},
}

// credentialHeaders would let whoever reads a run's history send its request again, or another.
var credentialHeaders = []string{
	"authorization", "proxy-authorization", "cookie", "x-hub-signature", "x-hub-signature-256", "stripe-signature", "webhook-signature",
}

// same takes as long whatever the texts are, and however long.
func same(a, b string) bool {
	first, second := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return hmac.Equal(first[:], second[:])
}

func checkBearer(in webhookIn, req *node.Request) error {
	kind, token, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	if !strings.EqualFold(kind, "Bearer") {
		return errors.New("it has no header Authorization with a bearer token")
	} else if !same(strings.TrimSpace(token), in.Secret) {
		return errors.New("its bearer token is not the secret")
	}
	return nil
}

func checkBasic(in webhookIn, req *node.Request) error {
	username, password, given := (&http.Request{Header: req.Header}).BasicAuth()
	if !given {
		return errors.New("it has no header Authorization with a username and a password")
	} else if !same(username+":"+password, in.Username+":"+in.Secret) {
		return errors.New("its username or its password is wrong")
	}
	return nil
}

func sign(key []byte, prefix string, body []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(prefix))
	mac.Write(body)
	return mac.Sum(nil)
}

// checkSignatures takes any one that fits, since a sender gives several while it changes its secret.
func checkSignatures(req *node.Request, header, separator, wanted string) error {
	if req.Header.Get(header) == "" {
		return fmt.Errorf("it has no header %s", header)
	}
	for signature := range strings.SplitSeq(req.Header.Get(header), separator) {
		if same(strings.TrimSpace(signature), wanted) {
			return nil
		}
	}
	return fmt.Errorf("its header %s does not fit its body and the secret", header)
}

func checkAge(in webhookIn, req *node.Request, timestamp string) error {
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil {
		return errors.New("its timestamp is not in Unix seconds")
	} else if off := math.Abs(float64(req.At.Unix()) - float64(seconds)); off > float64(in.Window) {
		return fmt.Errorf("its timestamp is %.0f s from this server's time, and the replay window is %d s", off, in.Window)
	}
	return nil
}

// GitHub signs no time, so it has no replay window.
func checkGitHub(in webhookIn, req *node.Request) error {
	return checkSignatures(req, "X-Hub-Signature-256", ",", "sha256="+hex.EncodeToString(sign([]byte(in.Secret), "", req.Body)))
}

// Stripe's key is the whole secret, "whsec_" included.
func checkStripe(in webhookIn, req *node.Request) error {
	const header = "Stripe-Signature"
	var timestamp string
	for item := range strings.SplitSeq(req.Header.Get(header), ",") {
		if t, found := strings.CutPrefix(strings.TrimSpace(item), "t="); found {
			timestamp = t
		}
	}
	if err := checkSignatures(req, header, ",", "v1="+hex.EncodeToString(sign([]byte(in.Secret), timestamp+".", req.Body))); err != nil {
		return err
	}
	return checkAge(in, req, timestamp)
}

func checkStandard(in webhookIn, req *node.Request) error {
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimPrefix(in.Secret, "whsec_"), "="))
	if err != nil || len(key) == 0 {
		return errors.New("the secret is not one of Standard Webhooks, which is whsec_ and then base64")
	}
	timestamp := req.Header.Get("Webhook-Timestamp")
	signature := sign(key, req.Header.Get("Webhook-Id")+"."+timestamp+".", req.Body)
	if err := checkSignatures(req, "Webhook-Signature", " ", "v1,"+base64.StdEncoding.EncodeToString(signature)); err != nil {
		return err
	}
	return checkAge(in, req, timestamp)
}
