// Package access says who is acting and what they may do, and how they prove it: staff by a password
// (argon2id) and a time-based code (RFC 6238), programs by signing each request.
package access
