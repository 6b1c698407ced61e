// Package store keeps the classroom in one bbolt file, as JSON under paths.
package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"go.etcd.io/bbolt"
	bbolterrors "go.etcd.io/bbolt/errors"
)

const (
	// FileName is the store's, in its folder.
	FileName     = "classroom.db"
	version      = "1"
	smallestFile = 4 * 4096 // bbolt starts with four pages
)

var formatBucket, versionKey, recordsBucket = []byte("ranklab"), []byte("version"), []byte("records")

// ErrInUse is why a second server can't open the store.
var ErrInUse = errors.New("another ranklab is using it; stop that one, or give this one its own --data folder")

// Store is an open file.
type Store struct{ db *bbolt.DB }

// Open opens or makes the store in a folder, and passes each record to load in
// order of their paths. It writes nothing to a file that fails to load.
func Open(folder string, load func(path string, record []byte) error) (*Store, error) {
	file := filepath.Join(folder, FileName)
	db, err := open(file, load)
	switch {
	case errors.Is(err, bbolterrors.ErrTimeout):
		return nil, fmt.Errorf("%s is locked: %w", file, ErrInUse)
	case errors.As(err, new(damage)):
		return nil, fmt.Errorf("%s is damaged (%w), and has been left as it is; move it away to start afresh", file, err)
	case err != nil:
		return nil, fmt.Errorf("%s can't be used: %w", file, err)
	}
	db.MaxBatchDelay = 2 * time.Millisecond
	return &Store{db}, nil
}

type damage struct{ error }

var errCutShort = damage{errors.New("it has been cut short")}

func open(file string, load func(string, []byte) error) (db *bbolt.DB, err error) {
	// bbolt trusts its pages, and panics or faults on a bad one.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			db, err = nil, damage{fmt.Errorf("%v", r)}
		}
	}()
	if info, err := os.Stat(file); errors.Is(err, os.ErrNotExist) {
		if err := create(file); err != nil {
			return nil, err
		}
	} else if err == nil && info.Size() < smallestFile { // bbolt would make an empty one afresh
		return nil, errCutShort
	}
	db, err = bbolt.Open(file, 0o600, &bbolt.Options{Timeout: 200 * time.Millisecond})
	if errors.Is(err, bbolterrors.ErrInvalid) || errors.Is(err, bbolterrors.ErrChecksum) || errors.Is(err, bbolterrors.ErrVersionMismatch) {
		return nil, damage{err}
	} else if err != nil {
		return nil, err
	}
	if err := db.View(func(tx *bbolt.Tx) error { return read(tx, load) }); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// create builds the file under another name, so that a crash or a full disk
// leaves no half-made one.
func create(file string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	draft := file + ".new"
	db, err := bbolt.Open(draft, 0o600, &bbolt.Options{Timeout: 200 * time.Millisecond})
	if errors.Is(err, bbolterrors.ErrTimeout) {
		return err
	}
	defer func() { _ = os.Remove(draft) }()
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bbolt.Tx) error {
		format, errFormat := tx.CreateBucketIfNotExists(formatBucket)
		_, errRecords := tx.CreateBucketIfNotExists(recordsBucket)
		if err := errors.Join(errFormat, errRecords); err != nil {
			return err
		}
		return format.Put(versionKey, []byte(version))
	})
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	if _, err := os.Stat(file); err == nil { // another server was quicker
		return nil
	}
	return os.Rename(draft, file)
}

func read(tx *bbolt.Tx, load func(string, []byte) error) error {
	if info, err := os.Stat(tx.DB().Path()); err == nil && info.Size() < tx.Size() {
		return errCutShort
	}
	format, records := tx.Bucket(formatBucket), tx.Bucket(recordsBucket)
	if format == nil {
		return damage{errors.New("it has no format version")}
	} else if found := format.Get(versionKey); string(found) != version {
		return fmt.Errorf("its format is version %.8q and this ranklab reads version %s; use a newer ranklab, or another --data folder", found, version)
	} else if records == nil {
		return damage{errors.New("it has no records")}
	}
	return records.ForEach(func(path, sealed []byte) error {
		if len(sealed) < crc32.Size || !bytes.Equal(sealed, seal(path, sealed[crc32.Size:])) {
			return damage{errors.New("a record fails its checksum")}
		}
		if err := load(string(path), sealed[crc32.Size:]); err != nil {
			return damage{err}
		}
		return nil
	})
}

// seal puts a checksum before a record, since bbolt has none for its values.
func seal(path, record []byte) []byte {
	sum := crc32.Update(crc32.ChecksumIEEE(path), crc32.IEEETable, record)
	return append(binary.BigEndian.AppendUint32(nil, sum), record...)
}

// Change sets the record at a path. Without a record it deletes all whose paths begin so.
type Change struct {
	Path   string
	Record any
}

// Write returns once all of changes are on the disk, or none is. Writes that come
// together share a transaction.
func (s *Store) Write(changes ...Change) error {
	err := s.db.Batch(func(tx *bbolt.Tx) error {
		for _, change := range changes {
			if err := change.apply(tx.Bucket(recordsBucket)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%s can't be written (%w); make room on its disk and start ranklab again, and the class will carry on", s.db.Path(), err)
	}
	return nil
}

func (c Change) apply(records *bbolt.Bucket) error {
	path := []byte(c.Path)
	if c.Record != nil {
		record, err := json.Marshal(c.Record)
		if err != nil {
			return err
		}
		return records.Put(path, seal(path, record))
	}
	cursor := records.Cursor()
	for found, _ := cursor.Seek(path); found != nil && bytes.HasPrefix(found, path); found, _ = cursor.Seek(found) {
		if err := cursor.Delete(); err != nil {
			return err
		}
	}
	return nil
}

// Close frees the file for another server.
func (s *Store) Close() error { return s.db.Close() }
