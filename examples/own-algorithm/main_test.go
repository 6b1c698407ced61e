package main

import (
	"testing"

	"github.com/ranklab/ranklab/coll/colltest"
)

func TestBothWays(t *testing.T) {
	if err := colltest.Check("bcast", "both-ways"); err != nil {
		t.Error(err)
	}
}
