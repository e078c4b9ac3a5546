package agent

import (
	"encoding/json"
	"strconv"
	"strings"
)

// answer is what the user said through a tool that asks them.
type answer struct{ question, text string }

// readAnswers pairs the questions of a tool's input with the answers of its response, which is an object or the text
// of one. Hosts key an answer by its question's text, id or position. The input is the model's, so nothing in it counts
// as an answer.
func readAnswers(input object, response json.RawMessage) []answer {
	if text := decode[string](response); text != "" {
		response = json.RawMessage(text)
	}
	given := decode[object](response)["answers"]
	keyed := decode[object](given)
	if keyed == nil {
		keyed = object{}
		for _, item := range decode[[]json.RawMessage](given) {
			keyed[decode[object](item).text("id")] = item
		}
	}
	var answers []answer
	for i, item := range decode[[]json.RawMessage](input["questions"]) {
		question := decode[object](item)
		for _, key := range []string{question.text("question"), question.text("id"), strconv.Itoa(i)} {
			said := keyed.texts(key)
			for _, field := range []string{"answers", "selected", "custom"} {
				said = append(said, keyed.object(key).texts(field)...)
			}
			if key != "" && len(said) > 0 {
				answers = append(answers, answer{question.text("question"), strings.Join(said, ", ")})
				break
			}
		}
	}
	return answers
}
