// Command gen writes the files that are made from the packs' YAML. `go generate` runs it in their folder.
package main

import (
	"log"
	"os"

	"rein/rules/packs/source"
)

func main() {
	log.SetFlags(0)
	files, err := source.Load(".")
	if err != nil {
		log.Fatal(err)
	}
	generated, err := source.Generate(files)
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range generated {
		if err := os.WriteFile(name, content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
