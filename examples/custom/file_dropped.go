package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const largestFile = 1 << 20

// file is both the event and the trigger's outputs.
type file struct {
	Name string `json:"name" doc:"The file's name."`
	Text string `json:"text" doc:"What it holds."`
}

type droppedIn struct {
	Event     *value.Object `json:"__event__" node:"closed"`
	Extension string        `json:"extension" node:"setting" default:".txt" doc:"How the names of the files end."`
}

// topic joins the trigger, which names it from its settings, to the listener, which fires it.
func topic(extension string) string { return "file_dropped:" + strings.ToLower(extension) }

func fileDropped() *node.Processor {
	unpack := func(_ context.Context, in droppedIn) (file, error) {
		return file{in.Event.Text("name"), in.Event.Text("text")}, nil
	}
	topics := func(settings *value.Object) []string { return []string{topic(settings.Text("extension"))} }
	return node.New("file_dropped", unpack, node.ListensTo(topics), node.SupportsTestListen,
		node.Description{Label: "File Dropped", Summary: "Starts a run for each file that is put into the drop folder."})
}

// watch fires each state of each file. After a restart it fires them again, and
// their keys keep that from starting a second run.
func watch(folder string) weir.Listener {
	return func(ctx context.Context, fire weir.Fire) error {
		if err := os.MkdirAll(folder, 0o750); err != nil {
			return err
		}
		fired := map[string]string{}
		for ticks := time.Tick(250 * time.Millisecond); ; {
			if err := scan(ctx, folder, fired, fire); err != nil {
				return err
			}
			select {
			case <-ticks:
			case <-ctx.Done():
				return nil
			}
		}
	}
}

func scan(ctx context.Context, folder string, fired map[string]string, fire weir.Fire) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || time.Since(info.ModTime()).Abs() < time.Second {
			continue // It is gone, is no file, or may still be growing.
		}
		name := entry.Name()
		key := fmt.Sprint(name, " ", info.ModTime().UnixNano())
		if fired[name] == key {
			continue
		}
		if text, err := readText(filepath.Join(folder, name), info.Size()); err != nil {
			slog.Warn("a dropped file is left out", "name", name, "error", err)
		} else if _, err := fire(ctx, weir.Event{Topic: topic(filepath.Ext(name)), Key: key, Data: file{name, text}}); err != nil {
			return err
		}
		fired[name] = key
	}
	return nil
}

func readText(path string, size int64) (string, error) {
	if size > largestFile {
		return "", fmt.Errorf("it has more than %d bytes", largestFile)
	}
	data, err := os.ReadFile(path)
	if err == nil && (!utf8.Valid(data) || !utf8.ValidString(path)) {
		err = fmt.Errorf("%q is not UTF-8 text", path)
	}
	return string(data), err
}
