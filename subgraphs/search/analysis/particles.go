package analysis

import (
	"slices"
	"strings"

	"madang/subgraphs/search/index"
)

// Most particles have one form after a vowel and another after a consonant. Holding them to that keeps the ends of
// many nouns, such as 사과, 마을 and 작가, from being taken for one.
var (
	afterVowel     = strings.Fields("가 는 를 와 와는 와의 와도 나 랑 라는 라고 라도 란")
	afterConsonant = strings.Fields("이 은 을 과 과는 과의 과도 이나 이랑 이라는 이라고 이라도 이란")
	// The consonant ㄹ takes the forms for a vowel here.
	towardsAfterVowel     = strings.Fields("로 로는 로도 로의 로서 로써 로부터")
	towardsAfterConsonant = strings.Fields("으로 으로는 으로도 으로의 으로서 으로써 으로부터")
	afterAnything         = strings.Fields(`의 도 만 만은 만을 만이 만의 에 에는 에도 에만 에서 에서는 에서도 에서의 에서만
		에게 에게는 에게도 에게서 한테 한테서 께 께서 부터 부터는 까지 까지는 까지도 보다 보다는 처럼 만큼 마다 조차 마저 밖에 하고`)
)

// nounEndings are particles that far more often end a noun of two syllables, such as 정도, 회의 and 사랑.
// What would be left of it is in most posts.
var nounEndings = strings.Fields("도 의 만 로 나 랑 란 께")

const maxParticleLength = 4

// withoutParticle finds a word less the longest Korean particle that it ends in.
func withoutParticle(word []unit) []index.Phrase {
	for cut := max(1, len(word)-maxParticleLength); cut < len(word); cut++ {
		var ending strings.Builder
		for _, u := range word[cut:] {
			ending.WriteString(u.text)
		}
		if isParticle(ending.String(), word[:cut]) {
			return []index.Phrase{exactPhrase(word[:cut])}
		}
	}
	return nil
}

func isParticle(ending string, after []unit) bool {
	last := firstRune(after[len(after)-1].text)
	// The spelling of a number or a foreign word does not tell how it is spoken.
	vowel, consonant, rieul := true, true, false
	if isSyllable(last) {
		if len(after) == 1 && slices.Contains(nounEndings, ending) {
			return false
		}
		vowel, consonant, rieul = finalOf(last) == noFinal, finalOf(last) != noFinal, finalOf(last) == finalRieul
	}
	return slices.Contains(afterAnything, ending) ||
		vowel && slices.Contains(afterVowel, ending) ||
		consonant && slices.Contains(afterConsonant, ending) ||
		(vowel || rieul) && slices.Contains(towardsAfterVowel, ending) ||
		consonant && !rieul && slices.Contains(towardsAfterConsonant, ending)
}
