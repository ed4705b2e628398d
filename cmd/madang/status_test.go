package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestProgressBarTellsTheTimeLeftOnceItCan(t *testing.T) {
	assert.Equal(t, "[------------------------------]  0%  Reading", progressBar("Reading", 0, time.Minute))
	assert.Equal(t, "[#######-----------------------] 25%  Storing, about 1m30s left", progressBar("Storing", 0.25, 30*time.Second))
}
