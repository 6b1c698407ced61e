// Package cuda drives NVIDIA GPUs through the driver's own library, which it loads
// at run time. It needs no cgo and no toolkit.
package cuda

// wayOut ends each sentence that says why there is no GPU.
const wayOut = "use device sim, which needs no GPU"
