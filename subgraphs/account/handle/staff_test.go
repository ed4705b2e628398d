package handle_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/subgraphs/account/handle"
)

func TestOnlyAHandleThatReadsAsATitlePosesAsStaff(t *testing.T) {
	for want, handles := range map[bool]string{
		true: `admin ADMIN ａｄｍｉｎ admin2 _admin_ a_d_m_i_n 4dm1n AdmIn admln adrnin ádmín аԁміп adminn administrator
			moderator M0derat0r Modérateur staff 5taff_01 site_admin TheRealStaff admin_team 운영자 운영자1 운_영_자 운영자님 공식관리자 관리자ㅋ Админ 管理员`,
		false: `badminton admiral staffan stafford flagstaff distaff moderate modern mod administrivia dustaff team real_site 운영 관리 자기관리자 민지 user12`,
	} {
		for typed := range strings.FieldsSeq(handles) {
			parsed, err := handle.Parse(typed)
			require.NoError(t, err, typed)
			assert.Equal(t, want, parsed.PosesAsStaff(), typed)
		}
	}
}
