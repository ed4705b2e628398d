// Package faults breaks a site of real processes while it is under load, and checks what is left.
// It kills servers, so only scripts/faults runs it, on servers of its own.
package faults
