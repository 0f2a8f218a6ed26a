package web

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// maxPasswordBytes is above the longest password, so that one cut short here is still refused as too long.
const maxPasswordBytes = 4096

// newPassword asks at a terminal, or else reads a line. It is never a flag, which other users could see.
func (a *app) newPassword(ctx context.Context) (string, error) {
	terminal, ok := a.In.(*os.File)
	if !ok || !term.IsTerminal(int(terminal.Fd())) {
		return interruptible(ctx, a.passwordLine)
	}
	state, err := term.GetState(int(terminal.Fd()))
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(int(terminal.Fd()), state) }() // an interrupted prompt leaves echo off

	var typed [2]string
	for i, prompt := range []string{"Password: ", "Once more: "} {
		fmt.Fprint(a.Err, prompt)
		typed[i], err = interruptible(ctx, func() (string, error) {
			password, err := term.ReadPassword(int(terminal.Fd()))
			return string(password), err
		})
		fmt.Fprintln(a.Err)
		if err != nil {
			return "", err
		}
	}
	if typed[0] != typed[1] {
		return "", badInput("the two passwords differ")
	}
	return typed[0], nil
}

func (a *app) passwordLine() (string, error) {
	line, err := bufio.NewReader(io.LimitReader(a.In, maxPasswordBytes)).ReadString('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	line = strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\r\n")
	if line == "" {
		return "", badInput("give the password on standard input, or run this at a terminal")
	}
	return line, nil
}

// interruptible abandons a read that cannot be cancelled.
func interruptible(ctx context.Context, read func() (string, error)) (string, error) {
	var (
		text string
		done = make(chan error, 1)
	)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		return text, err
	}
}
