// Package coll runs MPI's collectives between ranks.
//
// [Run] starts the ranks and gives each a [Comm], whose methods are the
// point-to-point calls and the collectives. Data is passed as a
// [datatype.Buffer]: datatype.Of wraps a slice without copying it.
//
// Each collective has several algorithms, listed by [Catalogue]. One is chosen
// for each call, unless [Comm.Using] names it. An algorithm is a plain function
// on the primitives of [Call], and [Register] adds yours beside the others.
//
// [Comm.Intercomm] joins two groups, each of which gets the other's data, and
// [Comm.Window] opens memory to one-sided operations.
//
// A call with bad arguments is refused: it returns an error and has done
// nothing. Any other error ends the run, and every rank's calls return it. Either
// way, a call that has returned no longer uses its buffers.
package coll
