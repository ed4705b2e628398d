import type { PhotoMessages } from "./en";

export const ko: PhotoMessages = {
  photos: "사진",
  describe: "사진 설명 (대체 텍스트)",
  descriptionOf: (n) => `${String(n)}번째 사진 설명`,
  uploadOf: (n) => `${String(n)}번째 사진 올리기`,
  cancelUpload: (n) => `${String(n)}번째 사진 올리기 취소`,
  retryUpload: (n) => `${String(n)}번째 사진 다시 올리기`,
  removePhoto: (n) => `${String(n)}번째 사진 빼기`,
  uploading: (n) => `사진 ${String(n)}장을 올리는 중…`,
  uploaded: "사진을 모두 올렸습니다.",
  postWaits: "사진이 다 올라가면 바로 등록됩니다.",
  interrupted: "다 올리기 전에 페이지가 닫혔습니다. 빼고 다시 추가해 주세요.",
  erased: "사진을 불러오지 못했습니다. 등록하지 않은 사진은 하루만 보관되므로 다시 추가해야 할 수 있습니다.",

  avatar: "프로필 사진",
  avatarHint: "이름 옆에 둥글게 잘려 표시됩니다.",
  logo: "로고",
  logoHint: "화면 맨 위와 브라우저 탭의 아이콘에 쓰입니다. 정사각형이 가장 잘 맞습니다.",
  choose: "이미지 고르기",
  remove: "지우기",

  imageOf: (n, count) => (count === 1 ? "이미지" : `이미지 ${String(n)} / ${String(count)}`),
  enlarge: "확대",
  openInTab: "새 탭에서 열기",

  wrongFormat: (format) => `${format ? `${format} 형식은 올릴 수 없습니다.` : "이미지 파일이 아닙니다."} JPEG, PNG, GIF, WebP를 올려 주세요.`,
  tooManyBytes: (megabytes) => `${megabytes}MB 이하의 파일만 올릴 수 있습니다.`,
  tooLargeForProxy: "이 사이트가 받을 수 있는 크기보다 큽니다. 더 작은 파일을 올려 주세요.",
  tooManyPixels: "화소나 프레임이 너무 많습니다. 더 작은 이미지를 올려 주세요.",
  damaged: "손상된 이미지라 읽을 수 없습니다.",
  allowanceUsed: "하루에 올릴 수 있는 용량을 다 썼습니다. 내일 다시 시도하세요.",
  takesNone: "이 사이트에는 이미지를 올릴 수 없습니다.",
  storeFull: "사이트에 이미지를 저장할 공간이 없습니다. 관리자에게 알려 주세요.",
};
