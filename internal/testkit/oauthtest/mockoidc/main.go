// Mockoidc runs the strict provider for browser tests. It signs everybody in
// with the claims in its argument, prints its URL, and ends with its input.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/weirflow/weir/internal/testkit/oauthtest"
)

func main() {
	var claims oauthtest.Claims
	if err := json.Unmarshal([]byte(os.Args[len(os.Args)-1]), &claims); err != nil {
		log.Fatal(err)
	}
	provider, stop := oauthtest.Listen()
	defer stop()
	provider.SignInAs(claims, nil)
	fmt.Println(provider.URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
}
