package helper

import (
	"context"
	"log/slog"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type loggerIn struct {
	Message any    `json:"message" format:"multiline" doc:"What to log. Anything but text is written as JSON."`
	Level   string `json:"level" node:"hidden" default:"info" enum:"emergency,alert,critical,error,warning,notice,info,debug" doc:"How serious it is."`
	Channel string `json:"channel" node:"hidden" default:"flowdrop" doc:"A name by which to find related lines."`
}

type loggerOut struct {
	Message any    `json:"message" doc:"The message, unchanged."`
	Logged  bool   `json:"logged" doc:"Whether the log takes lines of this level."`
	Level   string `json:"level" node:"hidden" doc:"The level."`
	Channel string `json:"channel" node:"hidden" doc:"The channel."`
}

// logLevels places the syslog severities on slog's scale, in their order.
var logLevels = map[string]slog.Level{
	"debug":     slog.LevelDebug,
	"info":      slog.LevelInfo,
	"notice":    slog.LevelInfo + 2,
	"warning":   slog.LevelWarn,
	"error":     slog.LevelError,
	"critical":  slog.LevelError + 1,
	"alert":     slog.LevelError + 2,
	"emergency": slog.LevelError + 3,
}

func logger() *node.Processor {
	return node.New("flowdrop_node_processor:logger", writeLog, node.ResolvesFlowTags, node.Description{
		Label:        "Logger",
		Summary:      "Writes a message to the log, and passes it on.",
		Category:     "helpers",
		Icon:         "mdi:text-box-search-outline",
		Visuals:      []string{"default", "simple", "square"},
		Confirmation: "skip",
	})
}

func writeLog(ctx context.Context, in loggerIn) (loggerOut, error) {
	log, level := node.JobFrom(ctx).Log, logLevels[in.Level]
	logged := log.Enabled(ctx, level)
	if logged {
		log.Log(ctx, level, value.Text(in.Message), "channel", in.Channel)
	}
	return loggerOut{Message: in.Message, Logged: logged, Level: in.Level, Channel: in.Channel}, nil
}
