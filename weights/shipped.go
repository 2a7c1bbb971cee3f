package weights

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed *.json
var shipped embed.FS

// ShippedNames lists the policies that come with Stackwright.
func ShippedNames() []string {
	entries, _ := shipped.ReadDir(".") // an embedded folder can always be read
	var names []string
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".json"))
	}
	return names
}

// Shipped returns a policy that comes with Stackwright.
func Shipped(name string) (*Policy, error) {
	data, err := readShipped(name)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// ShippedWithoutCritic is Shipped, but leaves out a critic, which is slow to decode. It reports whether there is one.
func ShippedWithoutCritic(name string) (p *Policy, hasCritic bool, err error) {
	data, err := readShipped(name)
	if err != nil {
		return nil, false, err
	}
	// Encode wrote the file, and puts the critic last.
	before, _, hasCritic := bytes.Cut(data, []byte(`"critic":`))
	if hasCritic {
		data = slices.Concat(bytes.TrimRight(before, ", \r\n"), []byte("}"))
	}
	p, err = Decode(data)
	return p, hasCritic, err
}

func readShipped(name string) ([]byte, error) {
	data, err := shipped.ReadFile(name + ".json")
	if err != nil {
		return nil, fmt.Errorf("no weights named %.60q are shipped", name)
	}
	return data, nil
}
