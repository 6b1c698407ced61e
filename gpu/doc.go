// Package gpu runs coll's collectives on buffers in a GPU's memory.
//
// Each rank opens a [Device], by [CUDA] or [Simulated], and wraps its communicator
// with [Device.Wrap]. The collectives of the wrapped one take device buffers and
// host buffers alike. They copy what they read to pinned host memory, run the
// ordinary algorithm there, and copy back what it wrote. So reductions run on the
// host.
//
// A device buffer is a [datatype.Buffer] from [Device.Alloc] or [At]. The host must
// not read or write it, so pass it only to a wrapped communicator and to
// [Device.Copy].
package gpu
