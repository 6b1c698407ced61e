//go:build !race && !purego

package datatype

const raceDetector = false
