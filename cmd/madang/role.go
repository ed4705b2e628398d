package main

import (
	"context"
	"fmt"
	"strings"

	"madang/cmd/madang/site"
	"madang/contract/call"
	"madang/contract/viewer"
)

type roleCommand struct {
	Handle string `arg:"" help:"The user."`
	Role   string `arg:"" help:"MEMBER, MODERATOR or ADMIN, in any letter case."`
	site.Settings
}

func (c *roleCommand) Run(ctx context.Context) error {
	role := viewer.Role(strings.ToUpper(c.Role))
	return control(ctx, c.Settings, func(controls site.Controls) error {
		if err := controls.AssignRole(ctx, call.RoleAssignment{Handle: c.Handle, Role: role}); err != nil {
			return err
		}
		fmt.Printf("The role of %s is now %s.\n", c.Handle, role)
		return nil
	})
}
