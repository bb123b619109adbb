package weir

// SMTP is the server through which mail is sent. It may be at a private address.
type SMTP struct {
	Host string
	// Port defaults to 587, 465 or 25, as the security has it.
	Port int
	// Security is "starttls", "tls" or "none". The default is "tls" on port 465,
	// "none" for localhost, and otherwise "starttls".
	Security           string
	Username, Password string
	// From is the sender, such as "Weir <weir@example.com>".
	From string
}
