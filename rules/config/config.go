// Package config reads the user's config.yaml and a workspace's .rein.yaml into a rules.Policy.
//
// Reading never fails. What is wrong with a file is a Problem of one of two weights. A warning drops one entry
// that rein understands but will not honour. A mistake sets its whole file aside, since half a policy may mean
// something that its author never meant, and marks the policy Broken so that nothing is allowed meanwhile.
//
// A project file arrives with a checkout, so it is untrusted: it can only tighten, and what it may cost to load and
// to apply is bounded. docs/configuration.md is the manual.
package config

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"rein/internal/paths"
	"rein/internal/plain"
	"rein/rules"
	"rein/rules/schema"
)

// Config is what the two files say together.
type Config struct {
	Policy *rules.Policy
	// Rules are the user's and the project's rules in force, with their examples.
	Rules    []schema.Rule
	Problems []Problem
}

// Problem is a mistake or a warning about one file.
type Problem struct {
	File string
	// Line counts from 1. It is 0 for a problem with the file as a whole.
	Line    int
	Text    string
	Warning bool
}

// String returns the problem as one line that is safe to print.
func (p Problem) String() string {
	where := p.File
	if p.Line > 0 {
		where = fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	if p.Warning {
		where += ": warning"
	}
	return plain.Line(where + ": " + p.Text)
}

// Load reads both files afresh. The workspace may be empty.
func Load(dirs paths.Dirs, workspace string) Config {
	return Combine(User(dirs).Read(nil), Project(workspace).Read(nil))
}

// Combine gives the policy of a user's file and a project's. Either is nil if it does not exist.
func Combine(user, project *File) Config {
	if user == nil && project == nil {
		return Config{Policy: &rules.Policy{}}
	}
	var config Config
	var policy rules.Policy
	hash := sha256.New()
	if user != nil {
		policy = user.policy
		config.Rules, config.Problems = user.rules, user.problems
		hash.Write([]byte("user"))
		hash.Write(user.sum[:])
	}
	if project != nil {
		if project.policy.Broken {
			policy.Broken = true
		} else {
			policy.Project = &project.policy
		}
		policy.Aggressive = policy.Aggressive && !project.standard
		policy.StrictDelete = policy.StrictDelete || project.policy.StrictDelete
		config.Rules = slices.Concat(config.Rules, project.rules)
		config.Problems = slices.Concat(config.Problems, project.problems)
		hash.Write([]byte("project"))
		hash.Write(project.sum[:])
	}
	policy.Hash = hex.EncodeToString(hash.Sum(nil)[:8])
	config.Policy = &policy
	return config
}
