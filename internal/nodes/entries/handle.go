package entries

import (
	"sort"
	"strconv"
	"strings"
)

// A handle lists entries' numbers as runs of consecutive ones. Each run has the
// same width, so any row is found without reading the others: its first
// position, its first number, and its direction. Its form is a stored format.
const (
	base                    = 36
	indexWidth, numberWidth = 6, 8
	runWidth                = indexWidth + numberWidth + 1
)

func pack(numbers []int64) string {
	var handle strings.Builder
	write := func(n int64, width int) {
		digits := strconv.FormatInt(n, base)
		handle.WriteString(strings.Repeat("0", width-len(digits)) + digits)
	}
	for start := 0; start < len(numbers); {
		step, direction, end := int64(1), "+", start+1
		if end < len(numbers) && numbers[end] < numbers[start] {
			step, direction = -1, "-"
		}
		for end < len(numbers) && numbers[end] == numbers[end-1]+step {
			end++
		}
		write(int64(start), indexWidth)
		write(numbers[start], numberWidth)
		handle.WriteString(direction)
		start = end
	}
	return handle.String()
}

// unpack gives 0, which is no entry's number, for a handle that pack did not make.
func unpack(handle string, index int) int64 {
	read := func(run, from, width int) int64 {
		n, _ := strconv.ParseInt(handle[run*runWidth+from:][:width], base, 64)
		return n
	}
	run := sort.Search(len(handle)/runWidth, func(run int) bool { return read(run, 0, indexWidth) > int64(index) }) - 1
	if run < 0 {
		return 0
	}
	offset := int64(index) - read(run, 0, indexWidth)
	if handle[(run+1)*runWidth-1] == '-' {
		offset = -offset
	}
	return read(run, indexWidth, numberWidth) + offset
}
