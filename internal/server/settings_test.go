package server_test

import (
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/openid"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit/oauthtest"
)

func TestAWrongProxyOrOIDCSettingStopsTheStartByName(t *testing.T) {
	t.Parallel()
	runner, err := local.New(local.Options{Processors: nodes.All()})
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	data, issuer := t.TempDir(), oauthtest.Start(t).URL
	oidc := func(issuer, client string, roles ...string) server.Config {
		return server.Config{OIDC: openid.Settings{Issuer: issuer, ClientID: client, Roles: roles}}
	}
	for want, config := range map[string]server.Config{
		`--public-url: the public URL "https://example.com/a b"`:  {PublicURL: "https://example.com/a b"},
		`--public-url: the public URL "https://example.com/../a"`: {PublicURL: "https://example.com/../a"},
		"--public-url: the path /api cannot":                      {PublicURL: "https://example.com/api"},
		`--trusted-proxy: "nginx"`:                                {TrustedProxies: []string{"nginx"}},
		"--oidc-issuer is missing":                                oidc("", "weir", "a=admin"),
		"--oidc-issuer is not of the form":                        oidc("http://id.example", "weir", "a=admin"),
		"calls itself, which is \"" + issuer + `"`:                oidc(issuer+"/", "weir", "a=admin"),
		"--oidc-client-id is missing":                             oidc(issuer, "", "a=admin"),
		"--oidc-role is missing":                                  oidc(issuer, "weir"),
		`--oidc-role: "admin" is not`:                             oidc(issuer, "weir", "admin"),
		`--oidc-role: there is no role "boss"`:                    oidc(issuer, "weir", "a=boss"),
	} {
		config.Data = data
		if _, err := server.Open(t.Context(), runner, config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
