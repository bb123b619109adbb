FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false \
    -ldflags "-s -w -X github.com/weirflow/weir/internal/buildinfo.stamped=$VERSION" -o /weir ./cmd/weir

FROM debian:bookworm-slim
# The coding nodes need git and a shell, and tini reaps what their commands leave behind.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates git openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 weir \
    && useradd --uid 10001 --gid weir --home-dir /data --no-create-home weir \
    && install -d -o weir -g weir -m 700 /data
COPY --from=build /weir /usr/local/bin/weir
USER 10001:10001
WORKDIR /data
VOLUME /data
ENV WEIR_DATA=/data WEIR_LISTEN=:8080
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=10s --start-period=1m CMD ["weir", "health"]
ENTRYPOINT ["tini", "--", "weir"]
CMD ["serve"]
