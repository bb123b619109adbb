package service

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
)

// ActorByToken returns whose a bearer token is.
func (s *Service) ActorByToken(_ context.Context, token string) (*Actor, error) {
	given, admin := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.config.AdminToken))
	if s.config.AdminToken != "" && subtle.ConstantTimeCompare(given[:], admin[:]) == 1 {
		return System, nil
	}
	return nil, Refuse(Unauthenticated, "INVALID_TOKEN", "The token is not valid.")
}
