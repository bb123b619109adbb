// Command mockmodel serves [modeltest.Parrot] on loopback, for browser tests and
// benchmarks. Its first line of output is a JSON object of the variables that point
// Weir at it. A list of replies that is posted to /script goes before the parrot's.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"

	"github.com/weirflow/weir/internal/testkit/modeltest"
)

func main() {
	port := flag.Int("port", 0, "the port, or 0 for any that is free")
	kind := flag.String("kind", "openai", "the provider of the default model: openai or anthropic")
	pace := flag.Duration("pace", 0, "the pause before each word")
	flag.Parse()
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(*port))
	if err != nil {
		log.Fatal(err)
	}
	mock := modeltest.New(log.Printf)
	mock.URL = "http://" + listener.Addr().String()
	mock.Respond(func(request modeltest.Request) modeltest.Reply {
		reply := modeltest.Parrot(request)
		reply.Pace = *pace
		return reply
	})
	mux := http.NewServeMux()
	mux.Handle("/", mock)
	mux.HandleFunc("POST /script", func(w http.ResponseWriter, req *http.Request) {
		var replies []modeltest.Reply
		if err := json.NewDecoder(req.Body).Decode(&replies); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		mock.Script(replies...)
	})
	if err := json.NewEncoder(os.Stdout).Encode(mock.Env(*kind)); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.Serve(listener, mux))
}
