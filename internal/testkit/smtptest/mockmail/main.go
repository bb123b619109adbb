// Command mockmail is the SMTP server of the browser tests. It prints its port, and
// then each message as a line of JSON, until its standard input ends.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"

	"github.com/weirflow/weir/internal/testkit/smtptest"
)

func main() {
	out := json.NewEncoder(os.Stdout)
	emit := func(v any) {
		if err := out.Encode(v); err != nil {
			log.Fatal(err)
		}
	}
	s, err := smtptest.Listen(smtptest.Options{}, func(m smtptest.Message) { emit(m) }, func(err error) { log.Fatal(err) })
	if err != nil {
		log.Fatal(err)
	}
	emit(s.Settings().Port)
	_, _ = io.Copy(io.Discard, os.Stdin) // However it ends, the test has.
}
