package colltest_test

import (
	"fmt"

	"github.com/ranklab/ranklab/coll/colltest"
)

func ExampleCheck() {
	fmt.Println(colltest.Check("scan", "linear"))
	fmt.Println(colltest.Check("scan", "mine"))
	// Output:
	// <nil>
	// "scan" has no algorithm named "mine"; register it in an init function
}
