package api

import (
	"context"
	"net/http"
	"net/url"
	"reflect"

	"github.com/labstack/echo/v4"

	"bursar/db"
	"bursar/domain/access"
	"bursar/domain/fault"
)

type route struct {
	method, path string
	permission   access.Permission
	handle       func(context.Context, *request) error
	// takes and gives are the bodies' types, which a test holds against openapi.yaml.
	takes, gives reflect.Type
}

// request is one that has been believed and permitted.
type request struct {
	*server
	echo   echo.Context
	actor  access.Actor
	signed access.SignedRequest
	proof  access.Proof
	// key is a POST's idempotency key.
	key string
}

// param returns a part of the path.
func (r *request) param(name string) string {
	value := r.echo.Param(name)
	// Echo matches the raw path, and only where that differs from the usual spelling.
	if plain, err := url.PathUnescape(value); err == nil && r.echo.Request().URL.RawPath != "" {
		return plain
	}
	return value
}

// get is a route that reads, on one snapshot.
func get[Answer any](path string, permission access.Permission, read func(context.Context, *db.Tx, *request) (Answer, error)) route {
	handle := func(ctx context.Context, r *request) error {
		answer, err := db.Read(ctx, r.books, r.actor, func(tx *db.Tx) (Answer, error) { return read(ctx, tx, r) })
		if err != nil {
			return err
		}
		return send(r.echo, http.StatusOK, echo.MIMEApplicationJSON, answer)
	}
	return route{method: http.MethodGet, path: path, permission: permission, handle: handle, gives: reflect.TypeFor[Answer]()}
}

// made is what a POST made, now or when its key was first sent.
type made[Answer any] struct {
	answer   Answer
	replayed bool
	// location is where it can be read, if anywhere.
	location string
}

// post is a route that makes something once for the request's key. Its function
// opens its own transaction.
func post[Body, Answer any](path string, permission access.Permission, write func(context.Context, *request, Body) (made[Answer], error)) route {
	handle := func(ctx context.Context, r *request) error {
		if r.key = single(r.echo.Request().Header, "Idempotency-Key"); r.key == "" {
			return fault.Invalid("invalid_idempotency_key", "Send Idempotency-Key once, and the same one with every retry.")
		}
		if err := db.CheckKey(r.key); err != nil {
			return err
		}
		var body Body
		if err := decode(r.signed.Body, &body); err != nil {
			return err
		}
		result, err := write(ctx, r, body)
		if err != nil {
			return err
		}
		if result.location != "" {
			r.echo.Response().Header().Set("Location", result.location)
		}
		status := http.StatusCreated
		if result.replayed {
			status = http.StatusOK
		}
		return send(r.echo, status, echo.MIMEApplicationJSON, result.answer)
	}
	return route{
		method: http.MethodPost, path: path, permission: permission, handle: handle,
		takes: reflect.TypeFor[Body](), gives: reflect.TypeFor[Answer](),
	}
}
