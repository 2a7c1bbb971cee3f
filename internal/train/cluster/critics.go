package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/nats-io/nats.go/jetstream"

	"stackwright/internal/base/network"
	"stackwright/weights"
)

// A critic is too big for a message. While a batch needs one it lies in JetStream's
// object store, under the run's name and the hash of its bytes, and jobs carry only the hash.

const bucketName = "STACKWRIGHT_CRITICS"

func objectName(run, hash string) string { return run + "/" + hash }

// bucket returns the store, making it if need be.
func (l *link) bucket(ctx context.Context) (jetstream.ObjectStore, error) {
	store, err := l.js.ObjectStore(ctx, bucketName)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		return l.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucketName, Storage: jetstream.MemoryStorage, MaxBytes: 128 << 20, TTL: leftoverTime})
	}
	return store, err
}

// share puts the batch's critic in the store, if it has one. After a failure the
// workers drop the jobs, and recover tries again.
func (l *batchLoad) share(ctx context.Context) {
	if l.critic == nil || !l.IsConnected() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	store, err := l.bucket(ctx)
	if err == nil {
		chunks := &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(l.MaxPayload()/2, 128<<10))}
		_, err = store.Put(ctx, jetstream.ObjectMeta{Name: objectName(l.run, l.criticHash), Opts: chunks}, bytes.NewReader(l.critic))
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		l.refused(fmt.Errorf("storing its critic: %w", err))
	}
}

// withdrawCritic takes it out again. If that fails, it expires.
func (l *batchLoad) withdrawCritic() {
	if l.critic == nil || !l.IsConnected() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*beat)
	defer cancel()
	if store, err := l.js.ObjectStore(ctx, bucketName); err == nil {
		_ = store.Delete(ctx, objectName(l.run, l.criticHash))
	}
}

// criticCache holds the critic of a worker's latest job, which its other threads will want too.
type criticCache struct {
	sync.Mutex
	hash   string
	critic *weights.Critic
}

// criticOf returns the critic that a job names.
func (w *worker) criticOf(ctx context.Context, job *jobMessage) (*weights.Critic, error) {
	w.critics.Lock()
	defer w.critics.Unlock()
	if w.critics.hash == job.Critic {
		return w.critics.critic, nil
	}
	data, err := w.download(ctx, objectName(job.Run, job.Critic))
	if err != nil {
		return nil, fmt.Errorf("its critic cannot be fetched: %w", err)
	}
	net, err := network.Decode(data, job.Critic)
	if err != nil {
		return nil, fmt.Errorf("its critic cannot be used: %w", err)
	}
	w.critics.hash, w.critics.critic = job.Critic, weights.NewCritic(net)
	return w.critics.critic, nil
}

// download returns an object, or as much of it as shows that it is too large for a critic.
func (l *link) download(ctx context.Context, name string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	store, err := l.js.ObjectStore(ctx, bucketName)
	if err != nil {
		return nil, err
	}
	object, err := store.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	defer object.Close()
	return io.ReadAll(io.LimitReader(object, network.MaxBytes+1))
}
