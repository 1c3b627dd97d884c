package everything

import "github.com/hashicorp/go-azure-helpers/resourcemanager/recaser"

// IDFormats returns the forms of the IDs that azurerm's SDK knows, with * for each name.
func IDFormats() (formats []string) {
	for _, id := range recaser.KnownResourceIds() {
		format := ""
		for _, segment := range id.Segments() {
			if segment.FixedValue != nil {
				format += "/" + *segment.FixedValue
			} else {
				format += "/*"
			}
		}
		formats = append(formats, format)
	}
	return formats
}
