package datatype

import (
	"fmt"
	"math"
	"math/bits"
)

var errOverflow = fmt.Errorf("overflows %d bits", bits.UintSize)

// arithmetic computes with ints and remembers whether any result overflowed.
type arithmetic struct{ overflowed bool }

func (a *arithmetic) add(x, y int) int {
	sum := x + y
	if (sum > x) != (y > 0) {
		a.overflowed = true
	}
	return sum
}

func (a *arithmetic) sub(x, y int) int {
	difference := x - y
	if (difference < x) != (y > 0) {
		a.overflowed = true
	}
	return difference
}

func (a *arithmetic) mul(x, y int) int {
	high, low := bits.Mul(uint(abs(x)), uint(abs(y)))
	if high != 0 || low > math.MaxInt {
		a.overflowed = true
	}
	return x * y
}

func (a *arithmetic) shift(i interval, by int) interval {
	return interval{a.add(i.lo, by), a.add(i.hi, by)}
}

// sweep returns the bounds of count copies of i, stride apart; count is positive.
func (a *arithmetic) sweep(i interval, count, stride int) interval {
	last := a.mul(count-1, stride)
	return interval{a.add(i.lo, min(last, 0)), a.add(i.hi, max(last, 0))}
}

func abs(x int) int { return max(x, -x) }

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
