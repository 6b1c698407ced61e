package scenario

import "encoding/json"

// Parameters is a scenario as a URL spells it: keys with their values.
type Parameters [][2]string

// Scenario reads the parameters.
func (parameters Parameters) Scenario() (s Scenario, err error) {
	for _, parameter := range parameters {
		if err := s.Set(parameter[0], parameter[1]); err != nil {
			return s, err
		}
	}
	return s, nil
}

// Plan reads the parameters and checks their scenario.
func (parameters Parameters) Plan(limits Limits) (*Plan, error) {
	s, err := parameters.Scenario()
	if err != nil {
		return nil, err
	}
	return s.Plan(limits)
}

// Parameters spells the keys that are set, in the order of [Keys].
func (s Scenario) Parameters() Parameters {
	var given map[string]json.RawMessage
	object, _ := json.Marshal(s) // only a number that isn't finite fails, and leaves no keys
	_ = json.Unmarshal(object, &given)
	parameters := Parameters{}
	for _, key := range keyNames {
		if value, set := given[key]; set {
			text := string(value)
			_ = json.Unmarshal(value, &text) // unquotes a string, and leaves anything else
			parameters = append(parameters, [2]string{key, text})
		}
	}
	return parameters
}
