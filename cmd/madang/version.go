package main

import (
	"fmt"
	"runtime"

	"madang/internal/release"
)

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Printf("madang %s (%s, %s/%s)\n", release.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
