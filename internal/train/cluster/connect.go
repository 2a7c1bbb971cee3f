package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"stackwright/internal/base/files"
	"stackwright/sim"
)

// TokenVariable is the environment variable that may hold the server's token.
const TokenVariable = "STACKWRIGHT_NATS_TOKEN"

// Access is how to reach the server. Only URL is required.
type Access struct {
	URL             string
	TokenFile       string
	CredentialsFile string
	CAFile          string // to verify the server with, under TLS
	CertFile        string // with KeyFile, to prove ourselves with
	KeyFile         string
}

// link is a connection to the server.
type link struct {
	*nats.Conn
	js      jetstream.JetStream
	id      identity
	server  string // its address, without any login
	secrets []string
	print   func(string)
}

// note tells the user something, with every secret struck out.
func (l *link) note(format string, args ...any) { l.print(l.censor(fmt.Sprintf(format, args...))) }

func (l *link) censor(text string) string {
	for _, secret := range l.secrets {
		if len(secret) > 3 { // a shorter one would strike out ordinary words, and never appears in our own messages
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}

// parseURLs notes the servers' addresses and secrets, and reports whether a
// login is given and whether a server is on another machine.
func (l *link) parseURLs(list string) (login, remote bool, err error) {
	var servers []string
	for text := range strings.SplitSeq(list, ",") {
		if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		u, err := url.Parse(text)
		// The parser's own error would repeat the password, and a ',', '/', '?' or '#' in one would pass for a host.
		if err != nil || u.Hostname() == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") ||
			u.User == nil && strings.Contains(list, "@") {
			return false, false, errors.New("--nats is not a URL like nats://host:4222; percent-encode any special character in a password")
		}
		if u.User != nil {
			password, _ := u.User.Password()
			login, l.secrets = true, append(l.secrets, cmp.Or(password, u.User.Username()))
		}
		remote = remote || u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback()
		servers = append(servers, u.Scheme+"://"+u.Host)
	}
	l.server = strings.Join(servers, ",")
	return login, remote, nil
}

// loginOptions returns the options that log in, and warns if none is needed but one should be.
func (l *link) loginOptions(a Access) (options []nats.Option, err error) {
	login, remote, err := l.parseURLs(a.URL)
	if err != nil {
		return nil, err
	}
	token := os.Getenv(TokenVariable)
	if a.TokenFile != "" {
		if token, err = files.ReadText(a.TokenFile); err != nil {
			return nil, err
		}
		if strings.TrimSpace(token) == "" {
			return nil, fmt.Errorf("the token file %s is empty", a.TokenFile)
		}
	}
	if token = strings.TrimSpace(token); token != "" && !login {
		options, l.secrets = append(options, nats.Token(token)), append(l.secrets, token)
	}
	if a.CredentialsFile != "" {
		options = append(options, nats.UserCredentials(a.CredentialsFile))
	}
	if a.CertFile != "" || a.KeyFile != "" {
		options = append(options, nats.ClientCert(a.CertFile, a.KeyFile))
	}
	if remote && !login && len(options) == 0 {
		l.note("warning: %s is beyond loopback and no login is given, so anyone who reaches it can read jobs and forge results; set %s",
			l.server, TokenVariable)
	}
	if a.CAFile != "" {
		options = append(options, nats.RootCAs(a.CAFile))
	}
	return options, nil
}

func connect(ctx context.Context, a Access, local *sim.Local, print func(string)) (*link, error) {
	l := &link{print: print, id: identity{Version: version}}
	options, err := l.loginOptions(a)
	if err != nil {
		return nil, err
	}
	if l.id.Signature, err = local.Signature(ctx, sim.SignaturePieces); err != nil {
		return nil, err
	}
	l.Conn, err = nats.Connect(a.URL, append(options,
		nats.Name("stackwright"), nats.MaxReconnects(-1), nats.ReconnectWait(beat), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(10*time.Second), nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(*nats.Conn, error) { l.note("lost the NATS server at %s: trying again until it is back", l.server) }),
		nats.ReconnectHandler(func(*nats.Conn) { l.note("the NATS server at %s is back", l.server) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { l.note("NATS: %v", err) }),
	)...)
	switch {
	case errors.Is(err, nats.ErrAuthorization) || err != nil && strings.Contains(strings.ToLower(err.Error()), "authorization violation"):
		return nil, fmt.Errorf("the NATS server at %s refused the login: the token or credentials are wrong or missing (see %s, --nats-token-file, --nats-creds)",
			l.server, TokenVariable)
	case err != nil:
		return nil, errors.New(l.censor(fmt.Sprintf("cannot connect to a NATS server at %s: %v. Is nats-server -js running there?", l.server, err)))
	}
	if l.js, err = jetstream.New(l.Conn); err == nil {
		_, err = l.stream(ctx)
	}
	if err == nil {
		return l, nil
	}
	l.Close()
	if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) || errors.Is(err, nats.ErrNoResponders) {
		return nil, fmt.Errorf("the NATS server at %s has no JetStream: start it with nats-server -js", l.server)
	}
	return nil, errors.New(l.censor(fmt.Sprintf("cannot set up the work queue at %s: %v", l.server, err)))
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
