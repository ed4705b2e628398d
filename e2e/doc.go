// Package e2e tests the whole site through its public API, on real stores.
package e2e
