package web

// computations are what the playlist's editor offers for Our numbers.
var computations = []struct{ name, query string }{
	{"the sum", "collective=allreduce&algorithm=recursive-doubling&op=sum"},
	{"the maximum", "collective=allreduce&algorithm=recursive-doubling&op=max"},
	{"the minimum", "collective=allreduce&algorithm=recursive-doubling&op=min"},
	{"the prefix sum", "collective=scan&algorithm=recursive-doubling&op=sum"},
	{"the exclusive prefix sum", "collective=exscan&algorithm=recursive-doubling&op=sum"},
	{"the sum on rank 0, by a tree", "collective=reduce&algorithm=binomial&op=sum"},
	{"the prefix sum, one rank at a time", "collective=scan&algorithm=linear&op=sum"},
}
