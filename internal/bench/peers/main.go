// Command peers times ranklab's collectives beside those of Open MPI and MPICH,
// and prints the tables of docs/performance.md.
//
//	go run ./internal/bench/peers -openmpi DIR -mpich DIR [-rounds N] [-only NAME]
//
// Each DIR holds bin/mpicc and bin/mpiexec. In every round the contestants take
// turns at each collective, so that a change in the machine's mood falls on all.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
)

var collectives = []string{"bcast", "reduce", "allreduce", "scan", "exscan", "reduce_scatter_block", "allgather", "alltoall"}

var sizes = []int{8, 1 << 10, 64 << 10, 1 << 20, 16 << 20}

// contest is one table: ours against the quickest of its peers in each cell.
type contest struct {
	name, title string
	sizes       []int
	ours        contestant
	peers       []contestant
}

func main() {
	openMPI := flag.String("openmpi", "", "where Open MPI is installed")
	mpich := flag.String("mpich", "", "where MPICH is installed")
	rounds := flag.Int("rounds", 5, "turns that each contestant takes")
	only := flag.String("only", "", "run just one table: two, eight, openmpi or mpich")
	flag.Parse()
	if err := run(*openMPI, *mpich, *rounds, *only); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(openMPIDir, mpichDir string, rounds int, only string) error {
	if openMPIDir == "" || mpichDir == "" || rounds < 1 {
		return errors.New("give -openmpi DIR and -mpich DIR, and at least one round")
	}
	dir, err := os.MkdirTemp("", "ranklab-peers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ranklab, errRanklab := buildRanklab(dir)
	openMPI, errOpenMPI := buildPeer(dir, "openmpi", openMPIDir)
	mpich, errMPICH := buildPeer(dir, "mpich", mpichDir)
	if err := errors.Join(errRanklab, errOpenMPI, errMPICH); err != nil {
		return err
	}
	contests := []contest{
		{"two", "2 ranks, against the quicker of Open MPI and MPICH", sizes, inProcess(ranklab, 2), []contestant{openMPI.collbench(2), mpich.collbench(2)}},
		{"eight", "8 ranks, against Open MPI yielding when idle", sizes[:4], inProcess(ranklab, 8), []contestant{openMPI.collbench(8)}},
		{"openmpi", "2 ranks on the mpi transport, against Open MPI's own", sizes, openMPI.carrying(ranklab, "auto"), []contestant{openMPI.carrying(ranklab, "system")}},
		{"mpich", "2 ranks on the mpi transport, against MPICH's own", sizes, mpich.carrying(ranklab, "auto"), []contestant{mpich.carrying(ranklab, "system")}},
	}
	if contests = slices.DeleteFunc(contests, func(c contest) bool { return only != "" && c.name != only }); len(contests) == 0 {
		return fmt.Errorf("there is no table named %q", only)
	}
	fmt.Printf("%s on %d cores, %d rounds. A cell is the peer's time over ours, and our time.\n", runtime.Version(), runtime.NumCPU(), rounds)
	for _, c := range contests {
		cells, err := c.hold(rounds)
		if err != nil {
			return err
		}
		c.print(cells)
	}
	return nil
}

// hold returns the cells by collective and size.
func (c contest) hold(rounds int) ([][]cell, error) {
	all := append([]contestant{c.ours}, c.peers...)
	cells := make([][]cell, len(collectives))
	for i := range cells {
		for range c.sizes {
			cells[i] = append(cells[i], make(cell, len(all)))
		}
	}
	for round := range rounds {
		for i, collective := range collectives {
			for turn := range all {
				who := (round + turn) % len(all)
				times, err := all[who].time(collective, c.sizes)
				if err != nil {
					return nil, err
				}
				for size, usec := range times {
					cells[i][size][who] = append(cells[i][size][who], usec)
				}
			}
		}
	}
	return cells, nil
}
