package resources

import (
	"context"
	"errors"
	"fmt"
)

// Prepare checks a file, and makes what a model needs of it. A document whose text
// cannot be read is still a file that the workspace can use, and so is not refused.
func (c Converters) Prepare(ctx context.Context, id, name string, data []byte) (Prepared, error) {
	p := Prepared{Info: Info{ID: id, Name: CleanName(name), Size: len(data)}}
	p.Kind, p.MediaType = Sniff(data)
	if err := CheckSize(p.Name, p.Kind, p.Size); err != nil {
		return p, err
	}
	switch p.Kind {
	case Image:
		picture, err := c.modelCopy(ctx, p.MediaType, data)
		if err != nil {
			return p, fmt.Errorf("%s cannot be read as an image: %w. Save it again as PNG or JPEG", p.Name, err)
		}
		p.Width, p.Height, p.Derived = picture.Width, picture.Height, picture.Data
	case Text:
		p.Lines, p.Garbled = len(Decode(data).Lines), Garbled(data)
	case PDF, DOCX:
		document, err := c.Read(ctx, p.Kind, data)
		if problem, ok := errors.AsType[Unreadable](err); ok {
			p.Problem = string(problem)
		} else if err != nil {
			return p, fmt.Errorf("%s could not be read: %w. Attach it again", p.Name, err)
		}
		p.Lines, p.Pages, p.Derived = len(document.Lines), len(document.PageStarts), document.Marshal()
	}
	return p, nil
}
