package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
)

// writeArchive writes files as name.zip or name.tar.gz, and returns which.
func writeArchive(name string, files fs.FS, asZip bool) (string, error) {
	extension := ".tar.gz"
	if asZip {
		extension = ".zip"
	}
	file, err := os.Create(name + extension)
	if err != nil {
		return "", err
	}
	if asZip {
		archive := zip.NewWriter(file)
		return file.Name(), errors.Join(archive.AddFS(files), archive.Close(), file.Close())
	}
	zipped := gzip.NewWriter(file)
	archive := tar.NewWriter(zipped)
	return file.Name(), errors.Join(archive.AddFS(files), archive.Close(), zipped.Close(), file.Close())
}
