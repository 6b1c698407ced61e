// Ranklab teaches MPI's collectives by running them.
package main

import "github.com/ranklab/ranklab/cli"

func main() { cli.Main() }
