package openid

import (
	"cmp"
	"strings"
)

// Person is whom a provider vouches for. Only the issuer and the subject tell one from another.
type Person struct {
	Issuer, Subject string
	// Name is a suggestion, in any form.
	Name string
	// Email is empty unless the provider has verified it.
	Email string
	// Groups is nil if the provider sent no such claim.
	Groups []string
}

type claims map[string]any

func (c claims) text(name string) string {
	text, _ := c[name].(string)
	return text
}

// at reads a claim, whose name may have dots, or else a path such as realm_access.roles.
func (c claims) at(path string) any {
	first, rest, _ := strings.Cut(path, ".")
	if inner, ok := c[first].(map[string]any); ok && c[path] == nil {
		return claims(inner).at(rest)
	}
	return c[path]
}

func (c claims) texts(path string) (texts []string) {
	switch found := c.at(path).(type) {
	case string:
		return []string{found}
	case []any:
		texts = []string{}
		for _, item := range found {
			if text, ok := item.(string); ok {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// personOf takes each fact from the first source that has it.
func personOf(issuer, subject, groupsClaim string, sources []claims) *Person {
	p := &Person{Issuer: issuer, Subject: subject}
	for _, c := range sources {
		p.Name = cmp.Or(p.Name, c.text("preferred_username"), c.text("name"), c.text("email"))
		if verified := c["email_verified"]; verified == true || verified == "true" {
			p.Email = cmp.Or(p.Email, c.text("email"))
		}
		if p.Groups == nil {
			p.Groups = c.texts(groupsClaim)
		}
	}
	return p
}
