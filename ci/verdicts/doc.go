// Package verdicts tests rein's judgement as a whole: a scoreboard of labelled lines, and seeded properties.
package verdicts
