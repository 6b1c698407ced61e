//go:build !purego

package datatype

// A vectorLoop is a kernel in assembly, for n bytes that are whole vectors.
type vectorLoop func(dst, left, right *byte, n int)

const vectorBytes = 32

// avx2Loops has the shape of a kernelSet. Only min and max depend on the sign.
var avx2Loops = [opcodeCount][kindCount]vectorLoop{
	opSum: {
		kindInt8: sum8, kindInt16: sum16, kindInt32: sum32, kindInt64: sum64,
		kindUint8: sum8, kindUint16: sum16, kindUint32: sum32, kindUint64: sum64,
		kindFloat32: sumFloat32, kindFloat64: sumFloat64,
	},
	opProd: {
		kindInt8: prod8, kindInt16: prod16, kindInt32: prod32, kindInt64: prod64,
		kindUint8: prod8, kindUint16: prod16, kindUint32: prod32, kindUint64: prod64,
		kindFloat32: prodFloat32, kindFloat64: prodFloat64,
	},
	opMin: {
		kindInt8: minInt8, kindInt16: minInt16, kindInt32: minInt32, kindInt64: minInt64,
		kindUint8: minUint8, kindUint16: minUint16, kindUint32: minUint32, kindUint64: minUint64,
		kindFloat32: minFloat32, kindFloat64: minFloat64,
	},
	opMax: {
		kindInt8: maxInt8, kindInt16: maxInt16, kindInt32: maxInt32, kindInt64: maxInt64,
		kindUint8: maxUint8, kindUint16: maxUint16, kindUint32: maxUint32, kindUint64: maxUint64,
		kindFloat32: maxFloat32, kindFloat64: maxFloat64,
	},
	opLand: byWidth(land8, land16, land32, land64),
	opLor:  byWidth(lor8, lor16, lor32, lor64),
	opLxor: byWidth(lxor8, lxor16, lxor32, lxor64),
	opBand: anyWidth(band),
	opBor:  anyWidth(bor),
	opBxor: anyWidth(bxor),
}

func byWidth(of8, of16, of32, of64 vectorLoop) [kindCount]vectorLoop {
	return [kindCount]vectorLoop{
		kindInt8: of8, kindInt16: of16, kindInt32: of32, kindInt64: of64,
		kindUint8: of8, kindUint16: of16, kindUint32: of32, kindUint64: of64,
	}
}

func anyWidth(loop vectorLoop) [kindCount]vectorLoop {
	loops := byWidth(loop, loop, loop, loop)
	loops[kindByte] = loop
	return loops
}

func sum8(dst, left, right *byte, n int)
func sum16(dst, left, right *byte, n int)
func sum32(dst, left, right *byte, n int)
func sum64(dst, left, right *byte, n int)
func sumFloat32(dst, left, right *byte, n int)
func sumFloat64(dst, left, right *byte, n int)

func prod8(dst, left, right *byte, n int)
func prod16(dst, left, right *byte, n int)
func prod32(dst, left, right *byte, n int)
func prod64(dst, left, right *byte, n int)
func prodFloat32(dst, left, right *byte, n int)
func prodFloat64(dst, left, right *byte, n int)

func minInt8(dst, left, right *byte, n int)
func minInt16(dst, left, right *byte, n int)
func minInt32(dst, left, right *byte, n int)
func minInt64(dst, left, right *byte, n int)
func minUint8(dst, left, right *byte, n int)
func minUint16(dst, left, right *byte, n int)
func minUint32(dst, left, right *byte, n int)
func minUint64(dst, left, right *byte, n int)
func minFloat32(dst, left, right *byte, n int)
func minFloat64(dst, left, right *byte, n int)

func maxInt8(dst, left, right *byte, n int)
func maxInt16(dst, left, right *byte, n int)
func maxInt32(dst, left, right *byte, n int)
func maxInt64(dst, left, right *byte, n int)
func maxUint8(dst, left, right *byte, n int)
func maxUint16(dst, left, right *byte, n int)
func maxUint32(dst, left, right *byte, n int)
func maxUint64(dst, left, right *byte, n int)
func maxFloat32(dst, left, right *byte, n int)
func maxFloat64(dst, left, right *byte, n int)

func land8(dst, left, right *byte, n int)
func land16(dst, left, right *byte, n int)
func land32(dst, left, right *byte, n int)
func land64(dst, left, right *byte, n int)

func lor8(dst, left, right *byte, n int)
func lor16(dst, left, right *byte, n int)
func lor32(dst, left, right *byte, n int)
func lor64(dst, left, right *byte, n int)

func lxor8(dst, left, right *byte, n int)
func lxor16(dst, left, right *byte, n int)
func lxor32(dst, left, right *byte, n int)
func lxor64(dst, left, right *byte, n int)

func band(dst, left, right *byte, n int)
func bor(dst, left, right *byte, n int)
func bxor(dst, left, right *byte, n int)
