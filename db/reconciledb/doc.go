// Package reconciledb imports bank files and Farm pulls, each whole or not at all, explains their lines,
// keeps suspense, reconciles bank accounts, and carries out the remedies of discrepancies. All of it works
// under the bank account's lock, and packages match and reconcile make the decisions.
package reconciledb
