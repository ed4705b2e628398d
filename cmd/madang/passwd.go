package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"madang/cmd/madang/site"
	"madang/contract/call"
	"madang/subgraphs/account"
)

// maxPasswordLine is far above the longest password, so a line that it cuts is refused.
const maxPasswordLine = 16 << 10

type passwdCommand struct {
	Handle string `arg:"" help:"The user. The new password comes from standard input; without one, a random one is printed."`
	site.Settings
}

func (c *passwdCommand) Run(ctx context.Context) error {
	// Asking first keeps a stopped site's folder free while the operator types.
	given, err := readPassword(ctx)
	if err != nil {
		return err
	}
	password := cmp.Or(given, rand.Text())
	// Here too, since JSON would carry malformed text as something else.
	if err := account.CheckPassword("the password", password); err != nil {
		return err
	}
	return control(ctx, c.Settings, func(controls site.Controls) error {
		if err := controls.ResetPassword(ctx, call.PasswordReset{Handle: c.Handle, Password: password}); err != nil {
			return err
		}
		fmt.Printf("Changed the password of %s, and ended their sessions.\n", c.Handle)
		if given == "" {
			fmt.Printf("The new password is %s\nIt is not shown again.\n", password)
		}
		return nil
	})
}

// readPassword returns at an interrupt, which a read alone would sit through.
func readPassword(ctx context.Context) (string, error) {
	read := readPasswordLine
	if terminal := int(os.Stdin.Fd()); term.IsTerminal(terminal) {
		echoing, err := term.GetState(terminal)
		if err != nil {
			return "", err
		}
		defer term.Restore(terminal, echoing) //nolint:errcheck // It fails only if the terminal has gone.
		read = func() (string, error) { return askPassword(terminal) }
	}
	var password string
	done := make(chan error, 1)
	go func() {
		var err error
		password, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return password, err
	case <-ctx.Done():
		return "", errors.New("interrupted; the password is unchanged")
	}
}

func readPasswordLine() (string, error) {
	line, err := bufio.NewReader(io.LimitReader(os.Stdin, maxPasswordLine)).ReadString('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return "", fmt.Errorf("cannot read the password: %w", err)
	}
	return strings.TrimPrefix(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\uFEFF"), nil
}

func askPassword(terminal int) (string, error) {
	ask := func(prompt string) (string, error) {
		fmt.Fprint(os.Stderr, prompt)
		defer fmt.Fprintln(os.Stderr)
		typed, err := term.ReadPassword(terminal)
		return string(typed), err
	}
	password, err := ask("New password, or nothing for a random one: ")
	if password == "" || err != nil {
		return "", err
	}
	if again, err := ask("Again: "); again != password || err != nil {
		return "", cmp.Or(err, errors.New("the two passwords differ"))
	}
	return password, nil
}
