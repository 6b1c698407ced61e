package coll

// The shapes of tree. Those that are in order give every subtree a run of
// consecutive places with its top first, so a reduction up them can keep its
// operands in order.
var (
	binomialTree = treeShape{kind: &treeKind{relatives: binomialRelatives}}
	binaryTree   = treeShape{kind: &treeKind{relatives: binaryRelatives}}

	inOrderBinaryTree   = treeShape{kind: &treeKind{relatives: inOrderBinaryRelatives, descending: true}}
	inOrderBinomialTree = knomialTree(2)
	singleChain         = chains(1)
	flatTree            = chains(1 << 30)

	knomialKind = &treeKind{relatives: knomialRelatives}
	chainsKind  = &treeKind{relatives: chainsRelatives}
)

// knomialTree is in order.
func knomialTree(radix int) treeShape { return treeShape{knomialKind, radix} }

// chains is in order.
func chains(fanout int) treeShape { return treeShape{chainsKind, fanout} }

// binomialRelatives finds a parent by clearing the highest bit, and children by
// setting a higher one.
func binomialRelatives(place, size, _ int) (parent int, children []int) {
	dist := 1
	for ; dist <= place; dist *= 2 {
		parent = place - dist
	}
	for ; place+dist < size; dist *= 2 {
		children = append(children, place+dist)
	}
	return parent, children
}

// binaryRelatives fills a level with the first children of the level above, and
// then with the second. So odd places lie under place 1, and even ones under 2.
func binaryRelatives(place, size, _ int) (parent int, children []int) {
	width := floorPowerOfTwo(place + 1) // of the level, which starts at place width−1
	if parent = place - width/2; parent >= width-1 {
		parent = place - width
	}
	for _, child := range [...]int{place + width, place + 2*width} {
		if child < size {
			children = append(children, child)
		}
	}
	return parent, children
}

// inOrderBinaryRelatives cuts the places after a subtree's top into two runs, the
// longer last, and makes a subtree of each.
func inOrderBinaryRelatives(place, size, _ int) (parent int, children []int) {
	top, end := 0, size
	second := func() int { return (top + 1 + end) / 2 }
	for top != place {
		parent = top
		if place < second() {
			top, end = top+1, second()
		} else {
			top = second()
		}
	}
	if second() < end {
		children = append(children, second())
	}
	if top+1 < second() {
		children = append(children, top+1)
	}
	return parent, children
}

// knomialRelatives writes a place in base radix. It finds the parent by clearing
// the lowest digit that isn't 0, and children by setting a lower one.
func knomialRelatives(place, size, radix int) (parent int, children []int) {
	weight := 1
	for weight < size && place%(weight*radix) == 0 {
		weight *= radix
	}
	parent = place - place%(weight*radix)
	for weight /= radix; weight > 0; weight /= radix {
		for digit := 1; digit < radix && place+digit*weight < size; digit++ {
			children = append(children, place+digit*weight)
		}
	}
	return parent, children
}

// chainsRelatives cuts the places after 0 into fanout runs, the longer first, and
// hangs each from place 0 as a chain.
func chainsRelatives(place, size, fanout int) (parent int, children []int) {
	if size == 1 {
		return 0, nil
	}
	fanout = min(fanout, size-1)
	length, longer := (size-1)/fanout, (size-1)%fanout
	if place == 0 {
		for chain := range fanout {
			children = append(children, 1+chain*length+min(chain, longer))
		}
		return 0, children
	}
	link := place - 1 // how far down its chain the place is
	if inLonger := longer * (length + 1); link < inLonger {
		length++
	} else {
		link -= inLonger
	}
	if link %= length; link > 0 {
		parent = place - 1
	}
	if link < length-1 {
		children = []int{place + 1}
	}
	return parent, children
}
