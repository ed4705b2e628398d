package sqldb

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
)

// pageFile is a database as its pages, whose layouts are those of https://sqlite.org/fileformat2.html.
type pageFile struct{ tx *sql.Tx }

const tableLeaf = 13

// treeHeaders gives the size of a b-tree page's header, by its first byte.
var treeHeaders = map[byte]int{2: 12, 5: 12, 10: 8, tableLeaf: 8}

func (f pageFile) read(ctx context.Context, number uint32) (page []byte, err error) {
	err = f.tx.QueryRowContext(ctx, "SELECT data FROM sqlite_dbpage WHERE pgno = ?", number).Scan(&page)
	return page, err
}

// freePages finds the pages of a range that are on the freelist, and how many bytes of each that list uses.
func (f pageFile) freePages(ctx context.Context, header []byte, first, end uint32) (map[uint32]int, error) {
	free := map[uint32]int{}
	for trunk := binary.BigEndian.Uint32(header[32:]); trunk != 0; {
		page, err := f.read(ctx, trunk)
		if err != nil {
			return nil, err
		}
		used := 8 + 4*int(binary.BigEndian.Uint32(page[4:]))
		for at := 8; at < used; at += 4 {
			if leaf := binary.BigEndian.Uint32(page[at:]); first <= leaf && leaf < end {
				free[leaf] = 0
			}
		}
		free[trunk], trunk = used, binary.BigEndian.Uint32(page)
	}
	return free, nil
}

// scrub zeroes what a page does not use, and the same of its rows' overflow pages.
func (f pageFile) scrub(ctx context.Context, number uint32, free map[uint32]int) error {
	old, err := f.read(ctx, number)
	if err != nil {
		return err
	}
	page := bytes.Clone(old)
	if used, isFree := free[number]; isFree {
		clear(page[used:])
	} else if header, isTree := treeHeaders[page[0]]; isTree {
		cells := uint16At(page, 3)
		clear(page[header+2*cells : uint16At(page, 5)])
		for block := uint16At(page, 1); block != 0; block = uint16At(page, block) {
			clear(page[block+4 : block+uint16At(page, block+2)])
		}
		for i := 0; page[0] == tableLeaf && i < cells && err == nil; i++ {
			err = f.scrubOverflow(ctx, page[uint16At(page, header+2*i):], len(page))
		}
	}
	if err != nil {
		return err
	}
	return f.write(ctx, number, old, page)
}

// scrubOverflow zeroes the end of a long row's last page, which may have been another row's before.
func (f pageFile) scrubOverflow(ctx context.Context, cell []byte, pageSize int) error {
	size, cell := cutVarint(cell)
	mostLocal, leastLocal, perPage := pageSize-35, (pageSize-12)*32/255-23, pageSize-4
	// SQLite fills the last page exactly, unless what is over does not fit the leaf.
	tail := (size - leastLocal) % perPage
	if size <= mostLocal || leastLocal+tail <= mostLocal {
		return nil
	}
	_, cell = cutVarint(cell)
	for number := binary.BigEndian.Uint32(cell[leastLocal:]); ; {
		old, err := f.read(ctx, number)
		if err != nil {
			return err
		}
		if next := binary.BigEndian.Uint32(old); next != 0 {
			number = next
			continue
		}
		page := bytes.Clone(old)
		clear(page[4+tail:])
		return f.write(ctx, number, old, page)
	}
}

func (f pageFile) write(ctx context.Context, number uint32, old, page []byte) (err error) {
	if !bytes.Equal(page, old) {
		_, err = f.tx.ExecContext(ctx, "UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?", page, number)
	}
	return err
}

func uint16At(page []byte, at int) int { return int(binary.BigEndian.Uint16(page[at:])) }

// cutVarint reads SQLite's kind, which is big-endian and takes all of a ninth byte.
func cutVarint(data []byte) (value int, rest []byte) {
	for i := range 8 {
		if value = value<<7 | int(data[i]&0x7f); data[i] < 0x80 {
			return value, data[i+1:]
		}
	}
	return value<<8 | int(data[8]), data[9:]
}
