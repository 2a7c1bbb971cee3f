package critic

import (
	"sync"
	"sync/atomic"
)

// workers is how many threads may work on the model at once.
type workers int

// each does the tasks from 0 to before count, and waits for them all. A worker takes the next one that no other has
// taken, so a task must not write what another reads or writes.
func (w workers) each(count int, do func(task int)) {
	var taken atomic.Int64
	work := func() {
		for {
			task := int(taken.Add(1)) - 1
			if task >= count {
				return
			}
			do(task)
		}
	}
	var others sync.WaitGroup
	for range min(int(w), count) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

// inChunks is each, with a task for each chunk of the indexes under count.
func (w workers) inChunks(count, size int, do func(from, to int)) {
	w.each((count+size-1)/size, func(chunk int) {
		from := chunk * size
		do(from, min(from+size, count))
	})
}
